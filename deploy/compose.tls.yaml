# docker compose -f deploy/compose.yaml -f deploy/compose.tls.yaml up
#
# A mounted file keeps its owner and mode, so first give the key to the image's user:
#   chown 10001 /etc/rallylog/tls/key.pem
services:
  rallylog:
    environment:
      RALLYLOG_INSECURE: "0"
      RALLYLOG_TLS_CERT: /tls/cert.pem
      RALLYLOG_TLS_KEY: /tls/key.pem
    volumes:
      - /etc/rallylog/tls/cert.pem:/tls/cert.pem:ro
      - /etc/rallylog/tls/key.pem:/tls/key.pem:ro
