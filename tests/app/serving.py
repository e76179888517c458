"""The app on a loopback server of the test's own."""

import re
import threading
from contextlib import contextmanager
from html import unescape
from pathlib import Path

import httpx

from posecls.app.server import prepared
from posecls.figure.drawing import draw_frames
from tests.helpers import encode, film

PATIENCE = 60_000  # milliseconds
VOICES = """
    const voices = [{name: "online", lang: "en", localService: false}, {name: "other", lang: "en", localService: true},
                    {name: "usual", lang: "en", localService: true, default: true}];
    speechSynthesis.getVoices = () => voices;
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    speechSynthesis.cancel = () => console.log("cut off");
    speechSynthesis.speak = (words) => { console.log(`${words.voice.name}: ${words.text}`); words.onend(); };"""


@contextmanager
def running():
    with prepared() as app:
        thread = threading.Thread(target=app.run)
        thread.start()
        try:
            yield app
        finally:
            app.server.should_exit = True
            thread.join()


def origin_of(address):
    return "/".join(address.split("/")[:3])


def ask(method, url, **options):
    return httpx.request(method, url, trust_env=False, **options)


def post(url, **fields):
    return ask("POST", url, data=fields, headers={"origin": origin_of(url), "accept": "application/json"}).json()


def forms_on(url, kind):
    """The hidden fields of each form of that kind, as the page has them now."""
    forms = re.findall(
        rf'<form [^>]*>(<input type="hidden" name="kind" value="{kind}">.*?)</form>', ask("GET", url).text, re.S
    )
    return [
        {name: unescape(value) for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', form)}
        for form in forms
    ]


def camera_of(motion):
    frames = [rgb for _, rgb in draw_frames(film(motion, 15, noise=0, size=(480, 360)))]
    return Path(encode("camera.y4m", frames, codec="wrapped_avframe", fps=15)).resolve()
