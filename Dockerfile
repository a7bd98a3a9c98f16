FROM python:3.12-slim AS base
ENV VENV=/opt/impel

FROM base AS build
WORKDIR /source
COPY requirements requirements
RUN pip install --quiet --target tools -r requirements/uv.txt
RUN tools/bin/uv venv --python python "$VENV"
RUN tools/bin/uv pip install --python "$VENV" --no-cache --compile-bytecode --only-binary :all: -r requirements/runtime.txt -r requirements/learn.txt
COPY . .
RUN tools/bin/uv pip install --python "$VENV" --no-cache --compile-bytecode --no-deps --build-constraints requirements/dev.txt .
RUN cp docker/start.py docker/health.py "$VENV"

FROM base
RUN apt-get update && apt-get install -y --no-install-recommends git git-lfs && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --no-create-home impel
COPY docker/gitconfig /etc/gitconfig
COPY --from=build $VENV $VENV
ENV PATH=$VENV/bin:$PATH HOME=/tmp IMPEL_HOST=0.0.0.0
USER impel
WORKDIR /repository
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s CMD ["python", "/opt/impel/health.py"]
ENTRYPOINT ["python", "/opt/impel/start.py"]
