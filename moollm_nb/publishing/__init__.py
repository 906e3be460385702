"""Static sites that play in a browser with nothing installed. Python runs there in Pyodide."""
