FROM rust:1.95-alpine AS build
RUN apk add --no-cache build-base
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --bin kubemend

# It has a shell, since CI jobs need one, and the tools that --render and git operands start.
FROM alpine:3.23
RUN apk add --no-cache git helm kustomize && adduser -D -u 1000 kubemend
COPY --from=build /source/target/dist/kubemend /usr/local/bin/
USER 1000
WORKDIR /work
ENTRYPOINT ["kubemend"]
