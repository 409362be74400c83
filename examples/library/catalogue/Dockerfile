FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends python3-psycopg2
COPY catalogue.py .
EXPOSE 8080
CMD ["python3", "catalogue.py"]
