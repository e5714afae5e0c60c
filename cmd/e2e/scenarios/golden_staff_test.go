package scenarios

import (
	"fmt"
	"time"
)

// playStaff makes keys that have less than an admin, and uses and ends them.
func playStaff(r *recorder) {
	lead := r.send("create-key", `{"name":"lead","role":"admin","permissions":["create-key","grant"],"daily_cap":{"stars":9}}`)
	sam, _ := keyWith(r.As(lead.Get("key").Str), `"role":"support","permissions":["grant"],"daily_cap":{"stars":5}`)
	soon := sam.Grant("ann", 2).Get("at").Time().Add(time.Second).Format(time.RFC3339)
	r.send("create-key", `{"name":"hub","role":"server","server":"hub","expires_at":%q}`, soon)
	r.Clock(soon)
	r.send("revoke-key", `{"id":%q,"descendants":true}`, lead.Get("id").Str)
	r.refused("create-key", fmt.Sprintf(`{"name":"late","role":"moderator","expires_at":%q}`, soon))
}
