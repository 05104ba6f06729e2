// Addresses are relative, so that the page works under a proxy's prefix.

/** POST the body to a route, or GET the route if there is none. */
export async function ask(route, body, signal) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const reply = await fetch(`v1/${route}`, { ...post, signal }).catch(() => {
    throw new Error("The service cannot be reached. Check that it is running, and try again.");
  });
  if (reply.ok) return reply.json();
  const problem = await reply.json().catch(() => ({}));
  const faults = problem.errors?.map(({ detail }) => detail).join(" ");
  throw new Error(faults || problem.detail || `The service answered with status ${reply.status}.`);
}
