package store

// BackupsFolder holds the last save of each document.
const BackupsFolder = "backups"

// LogsFolder holds the log and the traces of crashes.
const LogsFolder = "logs"

// ResidentLock is held by the one resident.
const ResidentLock = "resident"

// MemoryFolder holds the entries that were ever written or seen, by content.
const MemoryFolder = "memory"

// MemoryLock is held while a file in MemoryFolder is written. No lock is taken under it.
const MemoryLock = "memory"
