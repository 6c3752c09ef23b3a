// Package sqlcgen runs analytical SQL over Go slices and data files, either by
// compiling each query to Go or with an interpreter. It is for queries that are
// known only at run time; for the others, sqlc-gen generate writes typed functions.
//
// A [Session] holds tables, which come from [Register], [Session.RegisterFile] or SQL.
// [Session.Query] pairs a statement with its arguments, and [Collect], [One] and [Stream] run it:
//
//	session, err := sqlcgen.NewSession(sqlcgen.Config{})
//	err = sqlcgen.Register(session, "orders", orders)
//	large, err := sqlcgen.Collect[Order](ctx, session.Query("FROM orders WHERE total > ?", 100))
//
// A [Query] can also come from a prepared [Statement], a built [Plugin] or package
// [github.com/sqlc-gen/sqlc-gen/frame]. Package [github.com/sqlc-gen/sqlc-gen/sqldriver] serves database/sql.
//
// # Go types
//
// A struct's exported fields are columns, named in snake_case or by a db tag; db:"-" hides
// one, and embedded structs flatten. Only pointers and the sql.Null types hold NULL.
//
//	bool, string, []byte          BOOLEAN, VARCHAR, BLOB
//	integers and floats           the SQL type of that width
//	time.Time                     TIMESTAMP WITH TIME ZONE; in results also TIMESTAMP and DATE
//	[16]byte                      UUID
//	slices, structs, maps         lists, structs, maps
//
// Package [github.com/sqlc-gen/sqlc-gen/runtime] has types for DECIMAL, DATE, TIME and INTERVAL.
//
// # Tools
//
// [Script], [Call] and the functions that take them are what the sqlc-gen command is
// made of. They work on whole files of SQL and on batches, and the above needs none of them.
package sqlcgen
