// Safari will not seek in a data address, but will in a blob.
{
  const chunks = document.getElementById("video-data").textContent.trim().split(" ").map((chunk) => {
    const letters = atob(chunk), bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return bytes;
  });
  document.querySelector("video").src = URL.createObjectURL(new Blob(chunks, { type: "video/mp4" }));
}
