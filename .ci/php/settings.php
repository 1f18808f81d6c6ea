<?php
// The settings of every test wiki.
$wgSitename = 'Wiki';
$wgServer = 'http://127.0.0.1';
$wgScriptPath = '';
$wgSecretKey = 'for tests only';
$wgDBtype = 'sqlite';
$wgDBname = defined( 'TEST_WIKI' ) ? TEST_WIKI : 'template';
$wgSQLiteDataDir = getenv( 'WIKI_DATA' );
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgGroupPermissions['sysop']['suppressionlog'] = true;
$wgGroupPermissions['sysop']['deletelogentry'] = true;

// For speed.
$wgDBservers = [ [
	'type' => 'sqlite', 'dbname' => $wgDBname, 'dbDirectory' => $wgSQLiteDataDir, 'load' => 1,
	'flags' => DBO_DEFAULT, 'variables' => [ 'synchronous' => 'OFF' ],
] ];
$wgCacheDirectory = "$wgSQLiteDataDir/cache";
$wgLocalisationCacheConf['store'] = 'array';
$wgMainCacheType = $wgParserCacheType = $wgMessageCacheType = CACHE_NONE;
$wgSessionCacheType = CACHE_DB;
$wgUseDatabaseMessages = false;
$wgDisableSearchUpdate = true;
$wgJobRunRate = 0;
$wgPasswordConfig['pbkdf2']['cost'] = '1';

// What one test changes about its wiki. TestMediaWiki sends it with each request.
parse_str( $_SERVER['HTTP_X_TEST_SETTINGS'] ?? '', $test );
$ahead = (int)( $test['ahead'] ?? 0 );
Wikimedia\Timestamp\ConvertibleTimestamp::setFakeTime( static fn () => time() + $ahead );
// Pruning reads the real clock.
$wgRCMaxAge = 7 * 86400 - $ahead;
$wgCookiePrefix = 'session' . ( $test['sessions'] ?? '' );
$wgGroupPermissions['*']['read'] = !isset( $test['private'] );
$wgAPIMaxResultSize = (int)( $test['largestReply'] ?? $wgAPIMaxResultSize );
$wgHooks['ApiMaxLagInfo'][] = static function ( &$info ) use ( $test ) {
	$info['lag'] = (int)( $test['lag'] ?? 0 );
};
// As an access-control extension would.
$wgHooks['getUserPermissionsErrors'][] = static function ( $title, $user, $action, &$error ) use ( $test ) {
	$error = 'badaccess-group0';
	return $user->getName() === 'Admin' || $title->getArticleID() !== (int)( $test['locked'] ?? -1 );
};
// The API has no parameter for it.
if ( isset( $test['suppress'] ) ) {
	$wgHooks['ApiBeforeMain'][] = static function () use ( $test ) {
		$page = Title::newFromText( $test['suppress'] )->toPageIdentity();
		MediaWiki\MediaWikiServices::getInstance()->getDeletePageFactory()
			->newDeletePage( $page, User::newFromName( 'Admin' ) )->setSuppress( true )->deleteUnsafe( '' );
	};
}
if ( isset( $test['prune'] ) ) {
	$wgHooks['ApiBeforeMain'][] = static fn () => RecentChangesUpdateJob::newPurgeJob()->run();
}
