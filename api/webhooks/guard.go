package webhooks

import (
	"errors"
	"net/netip"
	"slices"
	"syscall"
)

var errBlocked = errors.New("the address is not public, and --webhook-allow does not list it")

var (
	// globalIPv6 has every IPv6 address that is routed on the internet. Loopback, link-local,
	// unique local and multicast addresses are outside it.
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 addresses lead to the IPv4 address in their last four bytes.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")

	notPublic = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this host
		netip.MustParsePrefix("10.0.0.0/8"),       // private
		netip.MustParsePrefix("100.64.0.0/10"),    // carriers, overlay networks and some clouds
		netip.MustParsePrefix("127.0.0.0/8"),      // loopback
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host, although the range is public
		netip.MustParsePrefix("169.254.0.0/16"),   // link-local
		netip.MustParsePrefix("172.16.0.0/12"),    // private
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),     // documentation
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("192.168.0.0/16"),   // private
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarks
		netip.MustParsePrefix("198.51.100.0/24"),  // documentation
		netip.MustParsePrefix("203.0.113.0/24"),   // documentation
		netip.MustParsePrefix("224.0.0.0/3"),      // multicast, reserved and broadcast
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, such as Teredo tunnels
		netip.MustParsePrefix("2001:db8::/32"),    // documentation
		netip.MustParsePrefix("2002::/16"),        // 6to4 tunnels
		netip.MustParsePrefix("3fff::/20"),        // documentation
	}
)

// guard keeps a realm's admins from reaching the operator's own network through a
// webhook. It is the ranges that the operator allows all the same.
type guard []netip.Prefix

func within(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(r netip.Prefix) bool { return r.Contains(address) })
}

func (g guard) allows(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	routed := address.Is4() || globalIPv6.Contains(address)
	return routed && !within(notPublic, address) || within(g, address)
}

// control is a net.Dialer's last look before it connects. It gets the very address that
// is dialled, so neither a name's answers nor a URL's spelling can get round it.
func (g guard) control(_, address string, _ syscall.RawConn) error {
	dialled, err := netip.ParseAddrPort(address)
	if err != nil || !g.allows(dialled.Addr()) {
		return errBlocked
	}
	return nil
}
