"""Talking to a live page as its script does."""

import html
import json
import re
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.helpers import wait_for


class Client:
    def __init__(self, url):
        self.address = urlsplit(url)

    def ask(self, path="", body=None, **headers):
        """A path with a slash in front goes without the token."""
        connection = HTTPConnection(self.address.hostname, self.address.port)
        whole = path if path.startswith("/") else self.address.path + path
        try:
            connection.request("GET" if body is None else "POST", whole, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def do(self, action, **body):
        """Returns its faults."""
        return " ".join(json.loads(self.ask(f"do/{action}", json.dumps(body))[1])["faults"])

    def part(self, name):
        return self.ask(f"parts/{name}")[1].decode()

    def words(self, name):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.part(name))).split())

    def once(self, name, text):
        wait_for(lambda: text in self.words(name))
        return self.words(name)

    def step(self):
        return json.loads(self.ask("versions")[1])["play"]
