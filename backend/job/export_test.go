package job

// GuardPlugin lets a test take the guard away.
var GuardPlugin = &guardPlugin
