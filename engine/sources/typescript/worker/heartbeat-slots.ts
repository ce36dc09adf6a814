// The layout of the memory that the worker shares with its watchdog.
export const BEATS = 0;
export const ROW = 1;
export const ALLOWED_MS = 2;
export const ALLOWED_MEGABYTES = 3;
/** The watchdog counts this up. The worker reads it after each row, which costs far less than asking the time. */
export const TICKS = 4;
/** This is 1 while the worker waits for the engine, which doesn't count as its own time. */
export const IS_PAUSED = 5;
export const SLOT_COUNT = 6;
