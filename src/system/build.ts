declare const __VERSION__: string;
declare const __BUILD__: string;

/** Both are filled in by the bundler. The build id changes with any change to the bundle's code. */
export const VERSION: string = __VERSION__;
export const BUILD: string = __BUILD__;
