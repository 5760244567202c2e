// Made-up secrets. Those with a known shape are put together here, so that no scanner takes this repository for a leak.
export const API_KEY = "k9Xv2mQ7pL4wZ8rT1nB6yH3c";
export const GITHUB_TOKEN = ["ghp", "R4nd0mT0k3nV4lu3F0rT3st1ngPurp0s3s0k"].join("_");
export const AWS_KEY = ["AKIA", "Q3EGRZT5WN7XKD2M"].join("");
export const ENV_FILE = `PORT=3000\nPASSWORD=postgres\nAPI_KEY=${API_KEY}\n`;
