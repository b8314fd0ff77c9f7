FROM python:3.14-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/slassy && /opt/slassy/bin/pip install --no-cache-dir /source

FROM python:3.14-slim-bookworm
# The CAD kernel links against these, although nothing is drawn here.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 libgl1 libx11-6 libxrender1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data slassy
COPY --from=build /opt/slassy /opt/slassy
ENV PATH=/opt/slassy/bin:$PATH SLASSY_HOME=/data NUMBA_CACHE_DIR=/data/compiled PYTHONUNBUFFERED=1
USER slassy
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["slassy", "serve", "--host", "0.0.0.0"]
