// The page of `agon view`.

import { labPanel } from "./lab.js";
import { request, served } from "./reel.js";
import { standalone, watch } from "./watch.js";
import { workbenchPanel } from "./workbench.js";

standalone(async () =>
  watch(await (await request("heading")).json(), served("."), (heading, show) => [
    labPanel(heading, show.overlay),
    ...(heading.lab ? [workbenchPanel(heading, show.overlay)] : []),
  ]),
);
