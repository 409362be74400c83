FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends default-jdk-headless libpostgresql-jdbc-java
COPY Loans.java .
ENV LISTEN_HOST=0.0.0.0
EXPOSE 8080
CMD ["java", "-cp", "/usr/share/java/postgresql.jar", "Loans.java"]
