# Build from the top of the repository: docker build -f deploy/Dockerfile -t drawodds .
FROM python:3.13-slim AS build
WORKDIR /src
COPY deploy/requirements.txt deploy/
RUN python -m venv /opt/drawodds \
    && /opt/drawodds/bin/pip install --no-cache-dir --only-binary :all: -r deploy/requirements.txt
COPY pyproject.toml README.md ./
COPY bot bot
COPY cogs cogs
COPY migrations migrations
RUN /opt/drawodds/bin/pip install --no-cache-dir --no-deps . \
    && /opt/drawodds/bin/pip check

FROM python:3.13-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-tlwg-loma-ttf fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin drawodds \
    && install -d -o drawodds -g drawodds -m 700 /data
COPY --from=build /opt/drawodds /opt/drawodds
COPY deploy/run-with-pause.sh /opt/drawodds/bin/
ENV PATH=/opt/drawodds/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MPLCONFIGDIR=/data/matplotlib \
    DRAWODDS_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["drawodds"]
CMD ["run"]
