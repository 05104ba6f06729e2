"""The REST service: `app` has the routes, and `server` runs them under gunicorn."""
