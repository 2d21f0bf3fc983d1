FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /app
COPY pyproject.toml uv.lock* ./
RUN uv sync --no-default-groups --no-install-project --compile-bytecode --link-mode=copy
COPY . .
RUN .venv/bin/python -m compileall -q src

FROM python:3.13-slim
ENV HOST=0.0.0.0 PORT=3000
WORKDIR /app
COPY --from=build --chown=1000:1000 /app .
USER 1000:1000
EXPOSE 3000
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request; urllib.request.urlopen('http://127.0.0.1:%s/health' % os.environ['PORT'])"]
CMD [".venv/bin/python", "src/launch_http.py"]
