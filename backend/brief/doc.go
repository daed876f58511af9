// Package brief tells a conversation about its project without the whole index. It asks no model,
// starts no aoci and changes nothing in the project. Entries are passed on word for word.
//
// It answers three questions:
//
//   - What is this project? [Service.Brief] gives the most telling of what is already written.
//   - Which entries are new to me? [Service.Changes] answers from an index hash. Whenever a hash is
//     handed out, a mark is kept of the entries that it stands for.
//   - Which files did others change while I was talking? [Service.Turn] answers from what it saw
//     at the conversation's last turn.
//
// Marks and what was seen lie in the data folder's cache. Losing them costs one more reading.
// The texts are for a model, and so are in English, as the skill is.
package brief

import (
	"aocitray/backend/notes"
	"aocitray/backend/store"
)

// Service works on the folder that a project's Root names.
type Service struct {
	Store *store.Store
	Notes *notes.Library
}
