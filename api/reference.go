package api

import (
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"starledger/api/reference"
)

// Reference returns the API as it is described to people.
func Reference() (reference.Reference, error) {
	document, err := OpenAPI()
	if err != nil {
		return reference.Reference{}, err
	}
	return reference.Read(document)
}

var referencePage = sync.OnceValues(func() ([]byte, error) {
	r, err := Reference()
	if err != nil {
		return nil, err
	}
	return r.HTML()
})

func serveReference(c echo.Context) error {
	page, err := referencePage()
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, reference.Policy())
	return c.HTMLBlob(http.StatusOK, page)
}
