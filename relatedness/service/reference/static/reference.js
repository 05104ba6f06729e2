for (const form of document.forms) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const shown = form.querySelector("pre");
    try {
      const reply = await send(form.dataset, form.elements.parameters.value);
      shown.textContent = `${reply.status}\n${JSON.stringify(await reply.json(), null, 2)}`;
    } catch (error) {
      shown.textContent = error.message;
    }
    shown.hidden = false;
  });
}

function send({ path, method }, body) {
  if (method === "POST") {
    return fetch(path, { method, body, headers: { "Content-Type": "application/json" } });
  }
  return fetch(path.replace(/<(\w+)>/g, (_, name) => encodeURIComponent(JSON.parse(body)[name])));
}
