"""Finding the cuts in a video, with FFmpeg's scene detector."""

import av.filter
import cv2

from posecls.media.picture import Picture

SIZE = (96, 54)  # pixels; enough to tell shots apart, and it averages grain away
THRESHOLD = 8  # percent of change, beyond that between the two frames before; FFmpeg advises 8 to 14


class CutDetector:
    def __init__(self) -> None:
        self._graph = graph = av.filter.Graph()
        source = graph.add("buffer", f"video_size={SIZE[0]}x{SIZE[1]}:pix_fmt=rgb24:time_base=1/25")
        graph.link_nodes(source, graph.add("scdet", f"threshold={THRESHOLD}:sc_pass=1"), graph.add("buffersink"))
        graph.configure()
        self._frames = 0

    def begins_shot(self, picture: Picture) -> bool:
        """Give it every frame, in order."""
        pixels = cv2.resize(picture.resized((2 * SIZE[0], 2 * SIZE[1])), SIZE, interpolation=cv2.INTER_AREA)
        frame = av.VideoFrame.from_ndarray(pixels.astype("uint8"), format="rgb24")
        frame.pts = self._frames = self._frames + 1
        self._graph.push(frame)
        try:
            self._graph.pull()
        except BlockingIOError:  # it passes on only the frames that begin a shot
            return False
        return True
