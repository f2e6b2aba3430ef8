import "@fontsource-variable/ibm-plex-sans/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/controls.css";
import "./styles/figures.css";
import { Connection } from "./shell/connection.ts";
import { startRouter } from "./shell/router.ts";
import { setUpTheme } from "./shell/theme.ts";
import { byId } from "./ui/dom.ts";

setUpTheme();
byId("skip").onclick = () => byId("view").focus();
startRouter(new Connection());
