import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, findOnPath } from "../lib/command.js";
import { filesUnder } from "../lib/files.js";

const WEBGPU = {
  "dom.webgpu.enabled": true,
  "dom.webgpu.workers.enabled": true,
  "gfx.webgpu.ignore-blocklist": true,
  "dom.max_script_run_time": 0,
};

const NO_BACKGROUND_TRAFFIC = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.aboutwelcome.enabled": false,
  "browser.newtab.preload": false,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.blockedURIs.enabled": false,
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.search.update": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "browser.topsites.contile.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  // Whatever the list above misses can look up no name. Test pages are on 127.0.0.1.
  "network.dns.disabled": true,
};

function findFirefox() {
  const path = process.env.FIREFOX_BIN || findOnPath("firefox", "firefox-esr");
  if (!path) {
    throw new Failure(
      "Firefox is not on PATH. Install it (Debian: firefox-esr mesa-vulkan-drivers), or set FIREFOX_BIN.",
    );
  }
  return path;
}

/** @type {import("./launch.js").BrowserCommand} */
export function firefoxCommand(profile, url, { hardware }) {
  const preferences = Object.entries({ ...WEBGPU, ...NO_BACKGROUND_TRAFFIC });
  const lines = preferences.map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));

  const lavapipe = hardware ? [] : filesUnder("/usr/share/vulkan/icd.d", /lvp_icd/);
  return {
    program: findFirefox(),
    args: ["--headless", "--no-remote", "--profile", profile, url],
    env: {
      MOZ_CRASHREPORTER_DISABLE: "1",
      // Without this, a release build ignores services.settings.server.
      MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
      ...(lavapipe.length > 0 && { VK_DRIVER_FILES: lavapipe.join(":") }),
    },
  };
}
