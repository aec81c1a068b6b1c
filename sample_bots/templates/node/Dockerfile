# Used only when the sandbox is Docker, as it is on macOS.
FROM node:22-slim
WORKDIR /bot
COPY package*.json ./
RUN npm ci --ignore-scripts --omit=dev
COPY . .
CMD ["node", "stream.js"]
