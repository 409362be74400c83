FROM node:20-slim
COPY desk.mjs .
EXPOSE 8080
CMD ["node", "desk.mjs"]
