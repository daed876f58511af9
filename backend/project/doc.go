// Package project is the life of an attached repository. Its work is done in the folders below,
// and each imports only those after it:
//
//   - attach lists a repository, connects it to DSH, follows it when it moves, and takes it off again.
//   - repair carries out the next steps that a check offers. A new repair goes here.
//   - check asks aoci for its verdict and turns that into a state. A new verdict goes here.
//   - setup prepares a repository that has no index, and can finish or undo that.
//   - history keeps what each check saw.
//   - panel opens aoci's own web page.
//
// None of them touches aoci's files except through the index package. The tests in this folder
// take a project through all of them together.
package project
