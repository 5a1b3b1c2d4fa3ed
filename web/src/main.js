// Chooses where the page gets its data: from the page itself if that is an export or a saved tree, or from the server.

import { askServer, liveSource } from "./live.js";
import { offline } from "./offline.js";
import { startPage } from "./page.js";

const bundle = document.getElementById("bundle")?.textContent;
startPage(bundle ? offline(JSON.parse(bundle)) : liveSource(askServer));
