package buildinfo

// Name is what the window and the tray call the app. The demo build says there that it is one.
var Name = "AOCI Tray"
