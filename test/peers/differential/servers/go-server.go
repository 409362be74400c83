// Replies as the `plan` in the query says, and tells at /seen what it has received. See ../traffic.ts.
package main

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"sort"
	"sync"
	"time"
)

type plan struct {
	Status, Times     int
	Piece, Framing    string
	Hints, IsCut      bool
	Headers, Trailers [][2]string
}

type turnKey struct{}

var (
	lock    sync.Mutex
	seen    = []any{}
	planned = regexp.MustCompile(`plan=([\w-]+)`)
)

// In JSON, each byte travels as the character of that number.
func toBytes(text string) []byte {
	var raw []byte
	for _, character := range text {
		raw = append(raw, byte(character))
	}
	return raw
}

func pairs(header http.Header) [][2]string {
	all := [][2]string{}
	for name, values := range header {
		for _, value := range values {
			all = append(all, [2]string{name, fmt.Sprintf("%+q", value)})
		}
	}
	sort.SliceStable(all, func(one, other int) bool { return all[one][0] < all[other][0] })
	return all
}

func reply(out http.ResponseWriter, request *http.Request, wanted plan) {
	body := bytes.Repeat(toBytes(wanted.Piece), wanted.Times)
	if wanted.Hints {
		out.Header().Set("Link", "</a.css>; rel=preload")
		out.WriteHeader(http.StatusEarlyHints)
	}
	for _, pair := range wanted.Headers {
		out.Header().Add(pair[0], string(toBytes(pair[1])))
	}
	scheme := "http"
	if request.TLS != nil {
		scheme = "https"
	}
	out.Header().Set("Location", scheme+"://"+request.Host+"/orders/7")
	if wanted.Framing == "length" {
		out.Header().Set("Content-Length", fmt.Sprint(len(body)))
	}
	out.WriteHeader(wanted.Status)
	if request.Method == "HEAD" || wanted.Status == 204 || wanted.Status == 304 {
		return
	}
	if wanted.IsCut && len(body) > 1 {
		out.Write(body[:len(body)/2])
		out.(http.Flusher).Flush()
		time.Sleep(20 * time.Millisecond)
		panic(http.ErrAbortHandler)
	}
	out.Write(body)
	if wanted.Framing == "chunked" && len(wanted.Trailers) > 0 {
		out.(http.Flusher).Flush()
		out.Header().Set(http.TrailerPrefix+wanted.Trailers[0][0], string(toBytes(wanted.Trailers[0][1])))
	}
}

func serve(out http.ResponseWriter, request *http.Request) {
	hash := sha1.New()
	io.Copy(hash, request.Body)
	lock.Lock()
	if request.RequestURI == "/seen" {
		json.NewEncoder(out).Encode(seen)
		seen = []any{}
		lock.Unlock()
		return
	}
	turn := request.Context().Value(turnKey{}).(*int)
	*turn++
	seen = append(seen, map[string]any{
		"line": fmt.Sprint(request.Method, " ", request.RequestURI, " ", request.Proto, " ", request.ContentLength),
		"turn": *turn, "headers": pairs(request.Header), "trailers": pairs(request.Trailer),
		"body": fmt.Sprintf("%x", hash.Sum(nil)),
	})
	lock.Unlock()
	text, _ := base64.RawURLEncoding.DecodeString(planned.FindStringSubmatch(request.RequestURI)[1])
	var wanted plan
	json.Unmarshal(text, &wanted)
	reply(out, request, wanted)
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	server := http.Server{
		Handler: http.HandlerFunc(serve),
		ConnContext: func(outer context.Context, _ net.Conn) context.Context {
			return context.WithValue(outer, turnKey{}, new(int))
		},
	}
	fmt.Printf("http://%s\n", listener.Addr())
	if len(os.Args) > 1 {
		panic(server.ServeTLS(listener, os.Args[2], os.Args[1]))
	}
	panic(server.Serve(listener))
}
