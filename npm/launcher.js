#!/usr/bin/env node
// The `sandgauge` command of the npm package. It runs the binary from this system's own package, as
// if that had been started directly.
'use strict';
const { spawn } = require('node:child_process');
const os = require('node:os');
const path = require('node:path');

const NOTHING_MEASURED = 2;
const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']);
const CANNOT_START = {
  en: 'the program in the package {package} can\'t be started ({cause}). Install sandgauge again with ' +
      'its optional packages, or build it from its source if there is none for this system.',
  ko: '{package} 패키지의 프로그램을 시작할 수 없습니다({cause}). 선택적 패키지와 함께 sandgauge를 다시 ' +
      '설치하거나, 이 시스템용 패키지가 없다면 소스에서 빌드하세요.',
};
// What npx always sets. Any other npm_config_ variable may be the user's own, and a secret.
const SET_BY_NPX = new RegExp(
  '^(COLOR|INIT_CWD|NODE|npm_(command|execpath|node_execpath|lifecycle_\\w+|package_\\w+|config_(' +
  'call|global_prefix|globalconfig|init_module|local_prefix|metrics_registry|node_gyp|noproxy|' +
  'npm_version|package|prefix|user_agent|yes)))$');
// It sets these too, and checks read them. They are left out unless the user has moved the place.
const USUAL_PLACES = new Map([['npm_config_cache', '.npm'], ['npm_config_userconfig', '.npmrc']]
  .map(([name, place]) => [name, path.join(os.homedir(), place)]));

/**
 * npx puts each node_modules/.bin from the project upwards before the user's PATH, and then its own
 * node-gyp-bin. Those would be measured as the user's folders, and could supply the agent.
 * @param {string} list
 */
function usersPath(list) {
  const folders = list.split(path.delimiter);
  const last = folders.findIndex((folder) => path.basename(folder) === 'node-gyp-bin');
  return folders.slice(last + 1).join(path.delimiter);
}

/** The folder and the variables that the user had, before npx changed them. */
function asUserStartedIt() {
  const { npm_lifecycle_event: event, npm_lifecycle_script: script, INIT_CWD: cwd } = process.env;
  if (event !== 'npx' || !script?.includes('sandgauge')) return {};
  const env = Object.fromEntries(Object.entries(process.env)
    .filter(([name, value]) => !SET_BY_NPX.test(name) && value !== USUAL_PLACES.get(name))
    .map(([name, value = '']) => [name, /^PATH$/i.test(name) ? usersPath(value) : value]));
  return { cwd, env: { ...env, PWD: cwd } };
}

const packageName = `sandgauge-${process.platform}-${process.arch}`;

/** @param {NodeJS.ErrnoException} error */
function giveUp(error) {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const text = CANNOT_START[(LC_ALL || LC_MESSAGES || LANG)?.startsWith('ko') ? 'ko' : 'en'];
  console.error(`sandgauge: ${text.replace('{package}', packageName).replace('{cause}', `${error.code}`)}`);
  process.exit(NOTHING_MEASURED);
}

function launch() {
  const windows = process.platform === 'win32';
  const program = require.resolve(`${packageName}/sandgauge${windows ? '.exe' : ''}`);
  // We stay until the program has removed its decoys. On Windows the console tells it of Ctrl-C,
  // and `kill` would end it on the spot.
  for (const signal of SIGNALS) process.on(signal, () => windows || child.kill(signal));
  const child = spawn(program, process.argv.slice(2), { stdio: 'inherit', ...asUserStartedIt() });
  child.on('error', giveUp);
  child.on('exit', (status, signal) => {
    process.exitCode = status ?? NOTHING_MEASURED;
    if (!signal) return;
    process.on('SIGPIPE', () => {}); // Node ignores it until a listener has come and gone
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

try {
  launch();
} catch (error) {
  giveUp(/** @type {NodeJS.ErrnoException} */ (error));
}
