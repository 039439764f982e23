// A second implementation of both stanzas, from docs/age.md alone.
//
// It shares no code with goppa-age: the primitives are Go's, and X-Wing is put together here. Only
// the bare KEM comes from `goppa` on the PATH, which the published known answers hold.
// It keeps its keys in the current folder and wipes nothing, so it is for test keys only.
//
//	stanza recipient-file|recipient-string|encrypt|decrypt IDENTITY_FILE
package main

import (
	"crypto/ecdh"
	"crypto/mlkem"
	"crypto/rand"
	"crypto/sha3"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"filippo.io/age"
	"filippo.io/age/plugin"
	"golang.org/x/crypto/chacha20poly1305"
)

type hybrid struct {
	kind                                     byte
	set, tag                                 string
	seedLen                                  int
	seed, xWingSeed, recipientLabel, wrapKey string
}

var (
	withMcEliece = hybrid{
		1, "mceliece6688128f", "goppa-v1", 32,
		"goppa/v1/mceliece", "goppa/v1/x-wing", "goppa/v1/recipient", "goppa/v1/wrap",
	}
	withFrodo = hybrid{
		2, "FrodoKEM-976-SHAKE", "goppa-frodo-v1", 88,
		"goppa/frodo-v1/frodokem", "goppa/frodo-v1/x-wing", "goppa/frodo-v1/recipient", "goppa/frodo-v1/wrap",
	}
)

var (
	unpadded  = base64.RawStdEncoding.Strict()
	zeroNonce = make([]byte, chacha20poly1305.NonceSize)
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func hash(parts ...[]byte) []byte {
	sum := sha3.Sum256(slices.Concat(parts...))
	return sum[:]
}

// bare runs a subcommand of goppa, and returns the file named result.
func (h hybrid) bare(line, result string) []byte {
	command := exec.Command("goppa", strings.Fields(line+" --force --set "+h.set)...)
	command.Stderr = os.Stderr
	check(command.Run())
	return must(os.ReadFile(result))
}

type keys struct {
	hybrid
	mlkem       *mlkem.DecapsulationKey768
	x25519      *ecdh.PrivateKey
	public      []byte
	fingerprint []byte
}

func derive(line string) *keys {
	name, identity, err := plugin.ParseIdentity(line)
	check(err)
	var h hybrid
	switch {
	case name == "goppa" && len(identity) == 32:
		h = withMcEliece
	case name == "goppa" && len(identity) == 33 && identity[0] == withFrodo.kind:
		h = withFrodo
	default:
		log.Fatal("not a Goppa identity")
	}
	seed := func(label string, length int) []byte {
		return sha3.SumSHAKE256(append([]byte(label), identity...), length)
	}
	check(os.WriteFile("k.seed", seed(h.seed, h.seedLen), 0o600))
	pkK := h.bare("keygen --seed-file k.seed --format raw --public k.pk --secret k.sk", "k.pk")

	expanded := sha3.SumSHAKE256(seed(h.xWingSeed, 32), 96)
	k := &keys{
		hybrid: h,
		mlkem:  must(mlkem.NewDecapsulationKey768(expanded[:64])),
		x25519: must(ecdh.X25519().NewPrivateKey(expanded[64:])),
	}
	k.public = slices.Concat(pkK, k.mlkem.EncapsulationKey().Bytes(), k.x25519.PublicKey().Bytes())
	k.fingerprint = hash([]byte(h.recipientLabel), k.public)
	return k
}

func (k *keys) xWingSecret(fromMLKEM []byte, share *ecdh.PublicKey) []byte {
	fromX25519 := must(k.x25519.ECDH(share))
	return hash(fromMLKEM, fromX25519, share.Bytes(), k.x25519.PublicKey().Bytes(), []byte(`\.//^\`))
}

func (k *keys) wrappingKey(ssK, ssX, ctK, ctX []byte) []byte {
	return hash(ssK, ssX, ctK, ctX, k.fingerprint, []byte(k.wrapKey))
}

func (k *keys) Wrap(fileKey []byte) ([]*age.Stanza, error) {
	ctK := k.bare("encap --public k.pk --ciphertext k.ct --shared k.ss", "k.ct")
	fromMLKEM, ctMLKEM := k.mlkem.EncapsulationKey().Encapsulate()
	share := must(ecdh.X25519().GenerateKey(rand.Reader)).PublicKey()
	ctX := slices.Concat(ctMLKEM, share.Bytes())
	key := k.wrappingKey(must(os.ReadFile("k.ss")), k.xWingSecret(fromMLKEM, share), ctK, ctX)
	return []*age.Stanza{{
		Type: k.tag,
		Args: []string{unpadded.EncodeToString(ctK), unpadded.EncodeToString(ctX)},
		Body: must(chacha20poly1305.New(key)).Seal(nil, zeroNonce, fileKey, nil),
	}}, nil
}

func (k *keys) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	for _, stanza := range stanzas {
		if stanza.Type != k.tag {
			continue
		}
		if len(stanza.Args) != 2 || len(stanza.Body) != 32 {
			log.Fatal("malformed stanza")
		}
		ctK := must(unpadded.DecodeString(stanza.Args[0]))
		ctX := must(unpadded.DecodeString(stanza.Args[1]))
		check(os.WriteFile("k.ct", ctK, 0o600))
		ssK := k.bare("decap --secret k.sk --ciphertext k.ct --shared k.ss", "k.ss")
		fromMLKEM := must(k.mlkem.Decapsulate(ctX[:mlkem.CiphertextSize768]))
		share := must(ecdh.X25519().NewPublicKey(ctX[mlkem.CiphertextSize768:]))
		aead := must(chacha20poly1305.New(k.wrappingKey(ssK, k.xWingSecret(fromMLKEM, share), ctK, ctX)))
		if fileKey, err := aead.Open(nil, zeroNonce, stanza.Body, nil); err == nil {
			return fileKey, nil
		}
	}
	return nil, age.ErrIncorrectIdentity
}

func main() {
	k := derive(strings.TrimSuffix(string(must(os.ReadFile(os.Args[2]))), "\n"))
	switch os.Args[1] {
	case "recipient-file":
		contents := slices.Concat([]byte{k.kind}, k.public, k.fingerprint)
		check(pem.Encode(os.Stdout, &pem.Block{Type: "GOPPA RECIPIENT V2", Bytes: contents}))
	case "recipient-string":
		fmt.Println(plugin.EncodeRecipient("goppa", append([]byte{k.kind}, k.fingerprint...)))
	case "encrypt":
		writer := must(age.Encrypt(os.Stdout, k))
		must(io.Copy(writer, os.Stdin))
		check(writer.Close())
	case "decrypt":
		must(io.Copy(os.Stdout, must(age.Decrypt(os.Stdin, k))))
	default:
		log.Fatal("unknown command")
	}
}
