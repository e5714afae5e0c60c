package webhook

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
)

// The purposes of a webhook's secrets.
const (
	forURL       feature.Purpose = "webhook-url"
	forSignature feature.Purpose = "webhook-secret"
)

// SecretID is what a signing secret is derived from.
type SecretID struct {
	MasterKey string
	ID        string
}

// SecretID names the webhook's first signing secret.
func (e *Created) SecretID() SecretID { return SecretID{MasterKey: e.MasterKey, ID: e.Webhook} }

// SecretID names the new signing secret.
func (e *SecretRotated) SecretID() SecretID { return SecretID{MasterKey: e.MasterKey, ID: e.Secret} }

// Secret is a key that signs messages.
type Secret []byte

// Derive returns the secret, which is stored nowhere.
func (id SecretID) Derive(secrets feature.Secrets, realmUUID string) Secret {
	sum := secrets.Derive(id.MasterKey, forSignature, realmUUID, []byte(id.ID))
	return sum[:]
}

// Text spells the secret as the libraries of Standard Webhooks take it.
func (s Secret) Text() string { return "whsec_" + base64.StdEncoding.EncodeToString(s) }

// Signers returns the secrets that sign a message now, the latest first.
func (h *Hook) Signers(secrets feature.Secrets, realmUUID string, now calendar.Instant) []Secret {
	signers := []Secret{h.Secret.Derive(secrets, realmUUID)}
	if now < h.OldSecretUntil {
		signers = append(signers, h.OldSecret.Derive(secrets, realmUUID))
	}
	return signers
}

// nonce can be fixed, since each webhook has a key of its own, which seals one URL.
var nonce = make([]byte, 12)

func (e *Created) sealer(secrets feature.Secrets, realmUUID string) (cipher.AEAD, error) {
	key := secrets.Derive(e.MasterKey, forURL, realmUUID, []byte(e.Webhook))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}

func (e *Created) seal(secrets feature.Secrets, realmUUID, url string) (string, error) {
	sealer, err := e.sealer(secrets, realmUUID)
	if err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(sealer.Seal(nil, nonce, []byte(url), nil)), nil
}

// URL returns the receiver's URL.
func (e *Created) URL(secrets feature.Secrets, realmUUID string) (string, error) {
	sealer, err := e.sealer(secrets, realmUUID)
	if err != nil {
		return "", err
	}
	text, err := base64.StdEncoding.DecodeString(e.SealedURL)
	if err == nil {
		text, err = sealer.Open(nil, nonce, text, nil)
	}
	if err != nil {
		return "", fmt.Errorf("the sealed URL of webhook %s cannot be opened: %w", e.Webhook, err)
	}
	return string(text), nil
}
