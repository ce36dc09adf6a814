// The layout of the memory that the worker shares with its watchdog.
export const BEATS = 0;
export const ROW = 1;
export const ALLOWED_MS = 2;
export const PULSE_SLOTS = 3;
