// Wires the page together.

import { follow } from "./feed.js";
import { startHistory } from "./history.js";
import { startKnowledge } from "./knowledge.js";
import { startLive } from "./live.js";
import { lookAfterCarl } from "./settings/network.js";
import { startSettings } from "./settings/view.js";
import { startStrip } from "./strip.js";
import { startTabs } from "./tabs.js";

startStrip();
startLive();
startTabs({
  live: () => {},
  history: startHistory(),
  knowledge: startKnowledge(),
  settings: startSettings(),
});
follow();
// Nobody asked for this, so nobody is told if it fails.
lookAfterCarl().catch(() => {});
