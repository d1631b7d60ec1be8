# From the repository's root: docker build -f deploy/Dockerfile -t rallylog .
FROM python:3.15-slim AS build
WORKDIR /src
COPY requirements/run.txt requirements/
RUN python -m venv /opt/rallylog \
    && /opt/rallylog/bin/pip install --no-cache-dir --require-hashes -r requirements/run.txt
COPY . .
RUN /opt/rallylog/bin/pip install --no-cache-dir --no-deps .

FROM python:3.15-slim
COPY --from=build /opt/rallylog /opt/rallylog
RUN useradd --uid 10001 --create-home --home-dir /data rallylog
USER 10001
# It will not start until it is given a certificate, or RALLYLOG_INSECURE=1. A mounted key keeps
# its owner and mode, so on the host give it to this user: chown 10001 key.pem
ENV PATH=/opt/rallylog/bin:$PATH \
    RALLYLOG_HOME=/data \
    RALLYLOG_LISTEN=0.0.0.0:7411 \
    RALLYLOG_WEB=0.0.0.0:7412
VOLUME /data
EXPOSE 7411 7412
ENTRYPOINT ["rallylog"]
CMD ["serve"]
