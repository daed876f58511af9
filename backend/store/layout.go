package store

// BackupsFolder holds the last save of each document.
const BackupsFolder = "backups"

// LogsFolder holds the log and the traces of crashes.
const LogsFolder = "logs"

// ResidentLock is held by the one resident.
const ResidentLock = "resident"
