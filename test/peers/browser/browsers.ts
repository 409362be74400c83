import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium, firefox, type Browser } from 'playwright-core';

const CHROMIUM_OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--no-pings',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND',
];

const FIREFOX_OFFLINE = {
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.update.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.unified': false,
};

function find(browser: string, variable: string, names: readonly string[]): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found =
    process.env[variable] ??
    names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
  if (found) return found;
  throw new Error(`${browser} is not on the PATH. Install it, or set ${variable} to its path.`);
}

/** The browsers of the machine, which neither look up a name nor report home. */
export const BROWSERS: Readonly<Record<string, () => Promise<Browser>>> = {
  Chromium: () =>
    chromium.launch({
      executablePath: find('Chromium', 'CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
      args: CHROMIUM_OFFLINE,
    }),
  Firefox: () =>
    firefox.launch({
      // This channel drives a stock Firefox, over WebDriver BiDi. playwright-core is held at 1.64:
      // later versions send emulation.setMediaFeaturesOverride, which Firefox ESR 153 does not know.
      channel: 'moz-firefox',
      executablePath: find('Firefox', 'FIREFOX', ['firefox-esr', 'firefox']),
      firefoxUserPrefs: FIREFOX_OFFLINE,
      // Without it, a release build ignores the preference for its settings server.
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    }),
};
