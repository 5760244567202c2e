// Files that are only valid together: a database with its log, and the folder of another version control system.
// They have one owner, and go back together or not at all.
import { nameOf, parentOf } from "../system/paths.ts";
import { isAmong } from "../system/table.ts";

const VERSION_CONTROL_FOLDERS = ".jj .hg .svn .sl .bzr .pijul _darcs";
/** What SQLite and DuckDB keep beside a database. */
const SIDE_ENDINGS = ["-wal", "-shm", "-journal", ".wal"];
const DATABASE_ENDING = /\.(db3?|sqlite3?|duckdb)$/;
/** All of one group mark a folder as a database: PostgreSQL, MySQL, MongoDB, LMDB, and LevelDB or RocksDB. */
const FOLDER_MARKERS = [["PG_VERSION"], ["ibdata1"], ["WiredTiger"], ["data.mdb"], ["CURRENT", "LOCK"]];

export function isVersionControl(unit: string | undefined): boolean {
  return unit !== undefined && isAmong(VERSION_CONTROL_FOLDERS, nameOf(unit));
}

export function sideFilesOf(database: string): string[] {
  return SIDE_ENDINGS.map((ending) => database + ending);
}

export function isSideFile({ path, unit }: { readonly path: string; readonly unit?: string | undefined }): boolean {
  return unit !== undefined && sideFilesOf(unit).includes(path);
}

/** SQLite's shared memory holds no data. Readers change it too, and it is made again when it is missing. */
export function isSharedMemory(path: string, unit: string | undefined): boolean {
  return path === `${unit}-shm`;
}

/** The database file to which this one belongs, which may be itself. */
export function databaseFileOf(path: string, has: (path: string) => boolean): string | undefined {
  const ending = SIDE_ENDINGS.find((each) => path.endsWith(each));
  if (ending === undefined) return DATABASE_ENDING.test(path) || sideFilesOf(path).some(has) ? path : undefined;
  const database = path.slice(0, -ending.length);
  return DATABASE_ENDING.test(database) || has(database) ? database : undefined;
}

/** `has` says whether something is or was at a path. The search for a folder ends at any of the `tops`. */
export function unitFinder(
  has: (path: string) => boolean,
  tops: readonly string[],
): (path: string, isFolder: boolean) => string | undefined {
  const known = new Map<string, string | undefined>();
  const isUnit = (folder: string): boolean =>
    isVersionControl(folder) || FOLDER_MARKERS.some((names) => names.every((name) => has(`${folder}/${name}`)));
  // The outermost counts, since PostgreSQL marks each of its databases too.
  const folderAround = (folder: string): string | undefined => {
    if (tops.includes(folder) || parentOf(folder) === folder) return undefined;
    if (!known.has(folder)) known.set(folder, folderAround(parentOf(folder)) ?? (isUnit(folder) ? folder : undefined));
    return known.get(folder);
  };
  return (path, isFolder) =>
    isFolder ? folderAround(path) : (folderAround(parentOf(path)) ?? databaseFileOf(path, has));
}
