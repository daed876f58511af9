// Package window is the Wails program. It exists only while the window is open, holds no rules,
// and passes every request on to the resident, which it starts if need be.
//
// "aoci-tray-window [page]" shows a page, such as /project/<slug>, by setting location.hash.
// A second start hands its page to the open window. Once a page can be seen, it prints
// apiclient.PageShown; without that line, the resident that started it opens the browser instead.
//
// The window itself answers these, in JSON. In a browser they are 404, and the page must offer
// a text field or the Clipboard API instead.
//
//	GET  /native/available                                -> {}
//	POST /native/pick-folders {"title"}                   -> {"paths": [...]}
//	POST /native/pick-file    {"title", "pattern"}        -> {"paths": [...]}
//	POST /native/copy         {"text"}                    -> {}
//	POST /native/open         {"url"}                     -> {}
//
// Every field is optional, and paths is empty when the person cancels. The system's dialog gives
// one folder at a time, and a drop gives any number. A pattern looks like "*.zip;*.tar.gz".
// A failure has the status and the body that the API gives one.
//
// Folders and files dropped on the window arrive as a CustomEvent named "native-drop" on window,
// whose detail is the list of their paths. The page's own dragenter and dragleave events fire as
// usual. A click on a link to a web page opens it in the person's browser.
package window
