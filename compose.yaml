# A GROBID server for `kw2rdf annotate --grobid http://localhost:8070`. Start it with `docker compose up -d`.
services:
  grobid:
    image: grobid/grobid:0.9.1-crf
    init: true
    ports:
      - "127.0.0.1:8070:8070" # it has no login, so only this machine may reach it
    ulimits:
      core: 0 # its PDF converter sometimes crashes
    mem_limit: 6g
