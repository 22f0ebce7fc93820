// Edited files in the browser's storage, one entry each, so that two tabs do not overwrite each other.

const PREFIX = `gumption ${new URL(".", location.href).pathname} `;

const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

/** @returns {Record<string, string>} */
export const keptFiles = () => Object.fromEntries(keys().map((key) => [key.slice(PREFIX.length), localStorage[key]]));

export const forget = () => keys().forEach((key) => localStorage.removeItem(key));

/**
 * Says whether there was room.
 * @param {string} path
 * @param {string | null} text Null for the original.
 */
export function keep(path, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + path);
    else localStorage.setItem(PREFIX + path, text);
    return true;
  } catch {
    return false;
  }
}

/** @param {(path: string, text: string | null) => void} listener */
export function onChangeElsewhere(listener) {
  addEventListener(
    "storage",
    ({ key, newValue }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length), newValue),
  );
}
