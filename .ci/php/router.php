<?php
// Serves /NAME/api.php from a copy of the empty wiki, so that no test sees another's pages.
if ( !preg_match( '#^/(w[0-9a-f]+)/api\.php(\?|$)#', $_SERVER['REQUEST_URI'], $match ) ) {
	http_response_code( 404 );
	exit;
}
define( 'TEST_WIKI', $match[1] );
$database = getenv( 'WIKI_DATA' ) . '/' . TEST_WIKI . '.sqlite';
if ( !file_exists( $database ) ) {
	copy( getenv( 'WIKI_DATA' ) . '/template.sqlite', $database );
}
unset( $_SERVER['PATH_INFO'] );
require '/usr/share/mediawiki/api.php';
