package cli

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"starledger/api"
	"starledger/cmd/internal/node"
	"starledger/commands"
)

const maxLimitSetting = 10_000_000

// limitFlags adds the flags that bound what clients can ask of a node.
func limitFlags(flags *pflag.FlagSet, options *node.Options, proxies *[]string) {
	flags.StringSliceVar(proxies, "trusted-proxies", nil, "the `addresses` or CIDR ranges of the proxies whose X-Forwarded-For is believed")
	flags.IntVar(&options.Limits.KeylessRate, "keyless-rate", api.DefaultKeylessRate,
		"requests a second that one address may send without a key")
	flags.IntVar(&options.Limits.FailureRate, "auth-failure-rate", api.DefaultFailureRate,
		"wrong keys and failed sign-ins a second from one address")
	flags.IntVar(&options.Limits.PlayerRate, "player-rate", api.DefaultPlayerRate, "requests a second that one player's tokens may send")
	flags.IntVar(&options.MaxConnections, "max-connections", node.DefaultMaxConnections,
		"open connections, beyond which one that is not in use is closed")
	flags.DurationVar(&options.ClientTimeout, "client-timeout", node.DefaultClientTimeout, "the `time` that a client has to send a request")
}

// settleLimits checks those flags, and adds the proxies to the options.
func settleLimits(options *node.Options, proxies []string) error {
	for name, value := range map[string]int{
		"keyless-rate":      options.Limits.KeylessRate,
		"auth-failure-rate": options.Limits.FailureRate,
		"player-rate":       options.Limits.PlayerRate,
		"max-connections":   options.MaxConnections,
	} {
		if value < 1 || value > maxLimitSetting {
			return fmt.Errorf("--%s must be from 1 to %d", name, maxLimitSetting)
		}
	}
	// A shorter one would cut off a command that is still waiting for its answer.
	if options.ClientTimeout < commands.AnswerTimeout || options.ClientTimeout > time.Hour {
		return fmt.Errorf("--client-timeout must be from %s to 1h", commands.AnswerTimeout)
	}
	ranges, err := parseRanges("trusted-proxies", proxies)
	for _, r := range ranges {
		network := &net.IPNet{IP: r.Addr().AsSlice(), Mask: net.CIDRMask(r.Bits(), r.Addr().BitLen())}
		options.Limits.TrustedProxies = append(options.Limits.TrustedProxies, network)
	}
	return err
}

// parseRanges reads the addresses and CIDR ranges of a flag.
func parseRanges(flag string, values []string) (ranges []netip.Prefix, err error) {
	for text := range strings.FieldsSeq(strings.Join(values, " ")) {
		if address, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen()).String()
		}
		_, network, err := net.ParseCIDR(text)
		if err != nil {
			return nil, fmt.Errorf("--%s: %q is neither an IP address nor a range such as 10.0.0.0/8", flag, text)
		}
		// This spells a range of mapped addresses as the IPv4 range that it is.
		ranges = append(ranges, netip.MustParsePrefix(network.String()))
	}
	return ranges, nil
}
