package store

// BackupsFolder holds the last save of each document.
const BackupsFolder = "backups"
