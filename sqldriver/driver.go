// Package sqldriver lets database/sql use a session. Importing it registers the driver "sqlcgen":
//
//	db, err := sql.Open("sqlcgen", "data=exports&threads=4")
//
// The name is in the form of a URL's query, and may be empty. It takes data (a folder whose files
// are tables), codegen (on, off or auto), threads, memory_limit (such as 2GB) and temp_dir.
// All the connections of a DB share one session. To query slices, give [NewConnector] a session of your own.
//
// Arguments are those of [sqlcgen.Session.Query], after any driver.Valuer has been asked for its value.
// There are no transactions, and no counts of affected rows.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	"github.com/dustin/go-humanize"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
)

func init() { sql.Register("sqlcgen", opener{}) }

// NewConnector returns a connector for sql.OpenDB. Closing the DB leaves the session open.
func NewConnector(session *sqlcgen.Session) driver.Connector { return connector{session} }

type opener struct{}

// Open serves only programs that go around database/sql. Its connection has a session of its own.
func (opener) Open(name string) (driver.Conn, error) {
	session, err := openSession(name)
	if err != nil {
		return nil, err
	}
	return conn{session, session.Close}, nil
}

func (opener) OpenConnector(name string) (driver.Connector, error) {
	session, err := openSession(name)
	if err != nil {
		return nil, err
	}
	return owningConnector{connector{session}}, nil
}

func openSession(name string) (*sqlcgen.Session, error) {
	settings, err := url.ParseQuery(name)
	if err != nil {
		return nil, fmt.Errorf("data source name: %w", err)
	}
	var config sqlcgen.Config
	for key := range settings {
		if err := set(&config, key, settings.Get(key)); err != nil {
			return nil, fmt.Errorf("data source name: %q: %w", key, err)
		}
	}
	return sqlcgen.NewSession(config)
}

func set(config *sqlcgen.Config, key, value string) (err error) {
	switch key {
	case "data":
		config.DataDir = value
	case "temp_dir":
		config.TempDir = value
	case "codegen":
		err = config.Codegen.Set(value)
	case "threads":
		config.Threads, err = strconv.Atoi(value)
	case "memory_limit":
		var bytes uint64
		bytes, err = humanize.ParseBytes(value)
		config.MemoryLimit = int64(bytes)
	default:
		err = errors.New("the settings are data, codegen, threads, memory_limit and temp_dir")
	}
	return err
}

type connector struct{ session *sqlcgen.Session }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	return conn{c.session, func() {}}, nil
}
func (connector) Driver() driver.Driver { return opener{} }

// owningConnector ends its session when the DB is closed.
type owningConnector struct{ connector }

func (c owningConnector) Close() error {
	c.session.Close()
	return nil
}
