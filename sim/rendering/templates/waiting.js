// The server answers with the whole page once the files have been mended.
setTimeout(() => location.reload(), 1000);
