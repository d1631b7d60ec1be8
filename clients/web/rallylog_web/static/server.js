// The page's one connection to its server.

import { Connection } from "./connection/index.js";

export const server = new Connection();
